"""Blocks to text, Markdown, HTML and LaTeX. Renderers round and escape; nothing else does."""
