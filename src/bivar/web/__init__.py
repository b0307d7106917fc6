"""The local web app: HTTP in, documents and charts out."""
