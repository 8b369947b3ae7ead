"""Reading and editing one XMP packet, embedded or in a sidecar."""
