"""Results as Plotly figures, written as plain dictionaries because those build fastest."""
