"""The least that a Streamlit page can do for a click: one slider and one line of text."""

import streamlit as st

rate = st.slider("Learning rate", 0.0001, 0.029, 0.01, step=0.0001, format="%.4f")
st.text(f"The learning rate is {rate:.4f}.")
