"""The descent lesson as a tutorial would write it: a Python loop and three plotly.express charts.

Run it from this folder, where the dashboard's config.toml does not apply.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st

EPOCHS = 50


@st.cache_data
def load_co2() -> pd.DataFrame:
    table = pd.read_csv(Path(__file__).resolve().parents[2] / "data" / "co2.csv")
    table = table[table["year"].between(2010, 2020)]
    return pd.DataFrame(
        {"years": table["year"] - 2010, "rise": table["co2"] - table["co2"].iloc[0]}
    )


co2 = load_co2()
x, y = co2["years"].to_numpy(), co2["rise"].to_numpy()

st.title("Gradient descent")
rate = st.slider("Learning rate", 0.0001, 0.029, 0.01, step=0.0001, format="%.4f")

bias, weight = np.random.RandomState(1).normal(0, 0.01, 2)
steps = []
for epoch in range(EPOCHS + 1):
    error = y - (bias + weight * x)
    steps.append({"epoch": epoch, "bias": bias, "weight": weight, "loss": np.mean(error**2)})
    bias += rate * 2 * np.mean(error)
    weight += rate * 2 * np.mean(error * x)
history = pd.DataFrame(steps)
last = steps[-1]

fit = px.scatter(co2, x="years", y="rise", title="The fit")
fit.add_scatter(x=x, y=last["bias"] + last["weight"] * x, mode="lines", name="Trained")

loss = px.line(history, x="epoch", y="loss", log_y=True, title="The loss")

biases, weights = np.linspace(-4, 4, 40), np.linspace(-1, 5, 40)
surface = ((y - biases[:, None] - weights[:, None, None] * x) ** 2).mean(axis=2)
contours = px.line(history, x="bias", y="weight", markers=True, title="The path")
contours.add_contour(x=biases, y=weights, z=surface, showscale=False)

for column, figure in zip(st.columns(3), (fit, loss, contours), strict=True):
    column.plotly_chart(figure)
st.text(f"The loss after {EPOCHS} epochs at rate {rate:.4f} is {last['loss']:.6f}.")
