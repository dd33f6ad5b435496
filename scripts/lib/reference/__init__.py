"""The API reference, made from the public headers. scripts/reference runs it."""
