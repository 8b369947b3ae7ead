"""What is stored: photos, decisions and the export journal; features and thumbnails."""
