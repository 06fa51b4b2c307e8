package peer

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

// State is the attributes of one instance, in a state, a plan or a configuration. What is not known is null.
type State map[string]json.RawMessage

// ParseState reads a JSON object.
func ParseState(attributes []byte) (State, error) {
	var state State
	if err := json.Unmarshal(attributes, &state); err != nil {
		return nil, malformed(err)
	}
	return state, nil
}

func malformed(err error) error {
	return cloud.Fail(cloud.Invalid, "its state has an unexpected form", "%v. Refresh it with that provider's latest version, or import the object instead.", err)
}

// decoded is the zero value for JSON of another type: each caller asks for what only some types have.
func decoded[V any](value json.RawMessage) V {
	var result V
	_ = json.Unmarshal(value, &result)
	return result
}

func encoded[V any](value V) json.RawMessage {
	text, _ := json.Marshal(value) // plain data
	return text
}

// at follows a path of names. Of a list on the way it takes the first element.
func (s State) at(path string) json.RawMessage {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		return s[name]
	}
	if elements := s.objects(name); len(elements) > 0 {
		return elements[0].at(rest)
	}
	return decoded[State](s[name]).at(rest)
}

func (s State) objects(path string) []State { return decoded[[]State](s.at(path)) }

// Text is the string at a path, or "".
func (s State) Text(path string) string { return decoded[string](s.at(path)) }

// Texts are the strings at a path.
func (s State) Texts(path string) []string { return decoded[[]string](s.at(path)) }

func isNull(value json.RawMessage) bool { return len(value) == 0 || string(value) == "null" }

func isZero(value json.RawMessage) bool {
	return isNull(value) || slices.Contains([]string{`""`, "0", "false", "[]", "{}"}, string(encoded(value)))
}

// parts has a state for each object of the type's own kind: the instance's, with one element in place of the list.
func (t Type) parts(state State) []State {
	if t.Split == nil {
		return []State{state}
	}
	list := t.Split.Stored
	if isZero(state[list]) {
		list = t.Split.Argument
	}
	return cloud.Each(decoded[[]json.RawMessage](state[list]), func(element json.RawMessage) State {
		part := maps.Clone(state)
		delete(part, t.Split.Argument)
		part[list] = element
		return part
	})
}

// Expand fills in a template's names in braces.
func Expand(template string, value func(name string) string) string {
	var text strings.Builder
	for {
		before, rest, found := strings.Cut(template, "{")
		if text.WriteString(before); !found {
			return text.String()
		}
		name, after, _ := strings.Cut(rest, "}")
		text.WriteString(value(name))
		template = after
	}
}
