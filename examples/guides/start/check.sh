holdfast status
