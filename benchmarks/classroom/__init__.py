"""A whole class on one server, played over Streamlit's own websocket."""
