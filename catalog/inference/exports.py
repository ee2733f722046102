"""Moved to catalog.export."""

from catalog.export import exported_headers as exported_headers
