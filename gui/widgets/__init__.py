"""Controls, tables and the theme, which know no model."""
