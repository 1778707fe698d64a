"""What a model gets wrong."""

import numpy as np

from linreg_app.methods.method import Model
from linreg_app.notation import number
from linreg_app.stage.chart import Axis, Chart
from linreg_app.views import data


def against_predictions(model: Model) -> Chart:
    split, target = model.problem.split, model.problem.dataset.target
    train, val = data.drawn_rows(model.problem)
    seen, unseen = model.predict(split.X_train[train]), model.predict(split.X_val[val])
    errors = split.y_train[train] - seen, split.y_val[val] - unseen
    # The residuals of a perfect fit are rounding, which is not worth magnifying.
    least = 1e-4 * float(np.ptp(split.y_train))
    y = Axis.around("actual − predicted", *errors, [-least, least])
    return Chart(
        "Residuals",
        f"Residuals against predictions, from {number(y.low)} to {number(y.high)}.",
        Axis.around(f"predicted {target.label}", seen, unseen),
        y,
        data.row_traces((seen, errors[0]), (unseen, errors[1])),
    )
