package inprocess

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform-provider-holdfast/internal/testing/testbed"
)

// object is one instance in the state. It is never changed in place, so plans and copies can share it.
type object struct {
	value   cty.Value
	private []byte
	tainted bool
	// dependencies and createFirst order its delete, even once its block has left the configuration.
	dependencies []string
	createFirst  bool
	// raw is set instead of value for an object from a state file, until the provider has upgraded it.
	raw     json.RawMessage
	version int64
}

// state is by address. An object that create_before_destroy has put aside is at "ADDRESS (deposed N)".
type state map[string]*object

func (s state) addresses() []string { return slices.Sorted(maps.Keys(s)) }

// blockOf is an instance's address without its key.
func blockOf(address string) string {
	if end := strings.IndexAny(address, "[ "); end >= 0 {
		return address[:end]
	}
	return address
}

func typeOf(address string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(address, "data."), ".")
	return name
}

// within reports whether an instance is the one that a user named, or belongs to that resource.
func within(address, named string) bool { return address == named || blockOf(address) == named }

func toJSON(value cty.Value) []byte {
	data, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON() // a state holds no unknown value
	return data
}

func (o *object) json() []byte {
	if o.raw != nil {
		return o.raw
	}
	return toJSON(o.value)
}

func (o *object) attributes() (attributes testbed.Object) {
	_ = json.Unmarshal(o.json(), &attributes) // it is an object
	return attributes
}

// State has each managed instance's attributes by address.
func (w *Workspace) State() map[string]testbed.Object {
	all := map[string]testbed.Object{}
	for address, o := range w.state {
		all[address] = o.attributes()
	}
	return all
}

// IDs has each managed instance's ID by address.
func (w *Workspace) IDs() map[string]string {
	ids := map[string]string{}
	for address, attributes := range w.State() {
		ids[address] = attributes.ID()
	}
	return ids
}

// Output is an output's value, as [testbed.Object.Text] gives it.
func (w *Workspace) Output(name string) string {
	return (&object{value: cty.ObjectVal(w.outputs)}).attributes().Text(name)
}

// LoadState replaces the state with a terraform.tfstate, which may hold other providers' types to move from.
func (w *Workspace) LoadState(text string) *Workspace {
	w.Cloud.t.Helper()
	var file struct {
		Resources []struct {
			Mode, Type, Name string
			Instances        []struct {
				Key          json.RawMessage `json:"index_key"`
				Version      int64           `json:"schema_version"`
				Status       string
				Attributes   json.RawMessage
				Private      []byte
				Dependencies []string
			}
		}
	}
	testbed.Must(w.Cloud.t, json.Unmarshal([]byte(text), &file))
	w.state = state{}
	for _, resource := range file.Resources {
		for _, i := range resource.Instances {
			address := resource.Type + "." + resource.Name
			if i.Key != nil {
				address += "[" + string(i.Key) + "]"
			}
			if resource.Mode == "managed" {
				w.state[address] = &object{raw: i.Attributes, version: i.Version, private: i.Private, tainted: i.Status == "tainted", dependencies: i.Dependencies}
			}
		}
	}
	return w
}
