package inventory

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/peer"
	"terraform-provider-holdfast/internal/resources"
)

// Values reads the attributes of one of Holdfast's resources from JSON.
func Values(entry resources.Entry, attributes []byte) (field.Values, error) {
	object, err := tftypes.ValueFromJSONWithOpts(attributes, field.ObjectType(entry.Attributes()), tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true})
	return field.Split(object), err
}

// InState has the objects that the instances manage or pin, each with its instance.
func InState(instances []workdir.Instance) map[cloud.Ref]workdir.Instance {
	inState := map[cloud.Ref]workdir.Instance{}
	for _, instance := range instances {
		if entry, ok := resources.ForType(strings.Replace(instance.Type, kind.PinName(""), kind.TypeName(""), 1)); ok {
			if values, err := Values(entry, instance.Attributes); err == nil {
				inState[cloud.RefOf(entry.Object(values))] = instance
			}
		} else if state, err := peer.ParseState(instance.Attributes); err == nil {
			objects, _ := peer.Resource(instance.Type).Objects(state) // one that cannot be read holds nothing
			for _, object := range cloud.Where(objects, func(o peer.Object) bool { return !o.Part }) {
				inState[object.Ref] = instance
			}
		}
	}
	return inState
}
