package fleet

func poolWords(Reason) string { return "" }
