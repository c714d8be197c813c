package fleet

func demandWords(Reason) string { return "" }
