"""This package holds controls, tables and the theme, which know no model."""
