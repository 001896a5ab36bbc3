/* The weights in use until fit.py is run. */
-37.9F, 4.9F, 25, 2, 2.3F, 14.5F, 13, -11, 9, 14, 8, 20, -0.4F, 30, 6,
