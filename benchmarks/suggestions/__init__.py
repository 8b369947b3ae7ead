"""How good the everyday model's suggestions, confidences and learning are."""
