package inventory

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources"
)

// Values reads a resource's attributes in JSON, of Holdfast's type or of a peer's, as Holdfast's.
func Values(entry resources.Entry, typeName string, attributes []byte) (field.Values, error) {
	if typeName == entry.TypeName() {
		object, err := tftypes.ValueFromJSONWithOpts(attributes, field.ObjectType(entry.Attributes()), tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true})
		return field.Split(object), err
	}
	object, err := entry.Move(typeName, attributes)
	if err != nil {
		return nil, err
	}
	return entry.Values(object), nil
}

// InState has the objects that the instances manage or pin, each with its instance.
func InState(instances []workdir.Instance) map[cloud.Ref]workdir.Instance {
	inState := map[cloud.Ref]workdir.Instance{}
	for _, instance := range instances {
		typeName := strings.Replace(instance.Type, kind.PinName(""), kind.TypeName(""), 1)
		if entry, ok := resources.ForType(typeName); ok {
			if values, err := Values(entry, typeName, instance.Attributes); err == nil {
				inState[cloud.RefOf(entry.Object(values))] = instance
			}
		}
	}
	return inState
}
