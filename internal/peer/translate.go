package peer

import (
	"encoding/json"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

// translate gives a state our names and shapes.
func translate(rows []Attribute, state State) State {
	ours := State{}
	for _, row := range rows {
		value := row.stored(state)
		name, member, nested := strings.Cut(row.Target(), ".")
		switch {
		case isNull(value):
		case nested:
			element := append(ours.objects(name), State{})[0]
			element[member] = value
			ours[name] = encoded([]State{element})
		case ours[name] == nil || !isZero(value) || row.WhenTrue != "":
			ours[name] = value
		}
	}
	return ours
}

// stored is the value that our attribute has by this row of a state, or null.
func (a Attribute) stored(state State) json.RawMessage {
	value := state.at(a.Name)
	switch {
	case a.Needless != "", a.ZeroIsUnset && isZero(value), a.OnlyIf != "" && isZero(state.at(a.OnlyIf)):
		return nil
	case isNull(value), a.WhenTrue != "" && isZero(value):
		return json.RawMessage(a.Default)
	case a.WhenTrue != "":
		return json.RawMessage(a.WhenTrue)
	case a.Members != nil:
		return encoded(cloud.Each(state.objects(a.Name), func(element State) State { return translate(a.Members, element) }))
	}
	return value
}

type adjustment func(State, cloud.Object) cloud.Object

func adjusting[T cloud.Object](adjust func(State, *T)) adjustment {
	return func(state State, object cloud.Object) cloud.Object {
		typed, _ := object.(T)
		adjust(state, &typed)
		return typed
	}
}
