"""From labelled features to a tuned annotator, and the measures by which it is judged."""
