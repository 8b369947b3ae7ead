"""The C core, and a numpy reference for each kernel."""
