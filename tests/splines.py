"""R's rq(foodexp ~ ns(income, 4)) on Engel's data. The first and the last prediction lie beyond them."""

ENGEL_SPLINE = {
    "coef": [263.005737541, 345.059345323, 1062.184576478, 1508.992336206, 1485.688360554],
    "at": [100.0, 1000.0, 6000.0],
    "predicted": [72.9145641757, 664.2238930175, 1997.6422297441],
}
