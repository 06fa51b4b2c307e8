package ovh

import (
	"cmp"

	"terraform-provider-holdfast/internal/cloud"
)

// identified is an answer that carries the object's UUID.
type identified interface{ uuid() string }

type wireID struct {
	ID string `json:"id"`
}

func (w wireID) uuid() string { return w.ID }

// unnamed stands in for an empty name, which nothing shows the API to accept.
const unnamed = "holdfast-unnamed"

func nameTo(name cloud.Opt[string]) cloud.Opt[string] { return cloud.Some(cmp.Or(name.Value, unnamed)) }

func nameFrom(name string) cloud.Opt[string] {
	if name == unnamed {
		return cloud.Some("")
	}
	return cloud.Some(name)
}

// shown is a value that is set only if it is there.
func shown[V any](value V, there bool) cloud.Opt[V] {
	if !there {
		return cloud.Opt[V]{}
	}
	return cloud.Some(value)
}

// text is for a member that is never empty, so that the state keeps its value if an answer leaves it out.
func text(value string) cloud.Opt[string] { return shown(value, value != "") }
