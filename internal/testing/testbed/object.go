package testbed

import (
	"encoding/json"
	"strconv"
	"strings"
)

// Object is JSON of any shape.
type Object map[string]any

// At is the value at a path such as "fixed_ips.0.ip_address", or nil.
func (o Object) At(path string) any {
	var value any = map[string]any(o)
	for key := range strings.SplitSeq(path, ".") {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			value = list[i]
		} else {
			value = object[key]
		}
	}
	return value
}

// Text is a string as it is, and any other value as JSON.
func (o Object) Text(path string) string {
	if text, ok := o.At(path).(string); ok {
		return text
	}
	data, _ := json.Marshal(o.At(path))
	return string(data)
}

// List is the objects in a list.
func (o Object) List(path string) []Object {
	var objects []Object
	_ = json.Unmarshal([]byte(o.Text(path)), &objects)
	return objects
}

// ID is the object's.
func (o Object) ID() string { return o.Text("id") }
