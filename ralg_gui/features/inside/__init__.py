"""The Inside page and the Side view: a method's current step, close up."""
