"""The only part of the package that uses Streamlit."""
