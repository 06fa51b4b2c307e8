package cloud

// Each converts the elements of a list. The result is never nil, so that it is [] in JSON.
func Each[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

// Where is the elements that pass the test, in a new list.
func Where[V any](list []V, keep func(V) bool) []V {
	kept := []V{}
	for _, element := range list {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}
