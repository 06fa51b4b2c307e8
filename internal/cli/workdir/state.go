package workdir

import (
	"encoding/json"
	"errors"
	"regexp"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Instance is one managed object in a state.
type Instance struct {
	// Module is the module instance's address with a dot after it, or "" in the root.
	Module     string
	Type, Name string
	// Key is the index in brackets, or "".
	Key        string
	Attributes json.RawMessage
}

// Address is the instance's full address.
func (i Instance) Address() string { return i.Module + i.Type + "." + i.Name + i.Key }

var instanceKey = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)

// Calls is Module without its instance keys.
func (i Instance) Calls() string { return instanceKey.ReplaceAllString(i.Module, "") }

// Resource is the address of the instance's block, without any instance key.
func (i Instance) Resource() string { return i.Calls() + i.Type + "." + i.Name }

// ParseState reads a state file, or the output of `state pull`.
func ParseState(data []byte) ([]Instance, error) {
	var state struct {
		Version   int
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				Key        json.RawMessage `json:"index_key"`
				Attributes json.RawMessage
			}
		}
	}
	if json.Unmarshal(withoutBOM(data), &state) != nil || state.Version != 4 {
		return nil, errors.New("it is not a state in format 4, as `state pull` prints it in UTF-8")
	}
	var all []Instance
	for _, resource := range state.Resources {
		for _, stored := range resource.Instances {
			instance := Instance{Module: resource.Module, Type: resource.Type, Name: resource.Name, Attributes: stored.Attributes}
			if instance.Module != "" {
				instance.Module += "."
			}
			var text string
			if json.Unmarshal(stored.Key, &text) == nil {
				stored.Key = hclwrite.TokensForValue(cty.StringVal(text)).Bytes()
			}
			if stored.Key != nil {
				instance.Key = "[" + string(stored.Key) + "]"
			}
			if resource.Mode == "managed" {
				all = append(all, instance)
			}
		}
	}
	return all, nil
}
