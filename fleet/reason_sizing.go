package fleet

func sizingWords(Reason) string { return "" }
