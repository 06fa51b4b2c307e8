package field

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Use is what a schema does with a table's attributes.
type Use int

const (
	// Managed is a resource's. Optional arguments are computed too, so that the stored value can be planned.
	Managed Use = iota
	// Arguments are configured and never computed.
	Arguments
	// Results are computed and never configured.
	Results
)

// Schema declares the attributes to the framework, whose data source and list schemas take them as well.
func Schema(attributes []Attribute, use Use) map[string]schema.Attribute {
	declared := make(map[string]schema.Attribute, len(attributes))
	for _, attribute := range attributes {
		declared[attribute.Name] = attribute.schema(use)
	}
	return declared
}

// Convert is a map of attributes in another schema package's terms.
func Convert[A any](attributes map[string]schema.Attribute) map[string]A {
	converted := make(map[string]A, len(attributes))
	for name, attribute := range attributes {
		converted[name], _ = attribute.(A) // the packages' attribute interfaces have the same methods
	}
	return converted
}

func (a Attribute) schema(use Use) schema.Attribute {
	result := use == Results || a.Is(Computed)
	required := !result && a.Is(Required) && use == Managed
	optional := !result && !required
	computed := result || optional && use == Managed
	doc := a.Doc
	if use == Managed && !result {
		doc += a.behaviour()
	} else if !result && a.Is(Required) {
		// The framework would refuse an element that is not known yet, such as each.value, so Check enforces it.
		doc = "Required. " + doc
	}
	members := Arguments
	if result {
		members = Results
	}
	switch a.Type.Shape {
	case BoolShape:
		return schema.BoolAttribute{Required: required, Optional: optional, Computed: computed, MarkdownDescription: doc}
	case NumberShape:
		return schema.Int64Attribute{Required: required, Optional: optional, Computed: computed, MarkdownDescription: doc}
	case ListShape:
		return schema.ListAttribute{ElementType: types.StringType, Required: required, Optional: optional, Computed: computed, MarkdownDescription: doc}
	case SetShape:
		return schema.SetAttribute{ElementType: types.StringType, Required: required, Optional: optional, Computed: computed, MarkdownDescription: doc}
	case MapShape:
		return schema.MapAttribute{ElementType: types.StringType, Required: required, Optional: optional, Computed: computed, MarkdownDescription: doc}
	case ObjectShape:
		return schema.SingleNestedAttribute{
			Attributes: Schema(a.Type.Members, members), Required: required, Optional: optional, Computed: computed, MarkdownDescription: doc,
		}
	case ObjectsShape:
		return schema.ListNestedAttribute{
			NestedObject: schema.NestedAttributeObject{Attributes: Schema(a.Type.Members, members)},
			Required:     required, Optional: optional, Computed: computed, MarkdownDescription: doc,
		}
	default:
		return schema.StringAttribute{Required: required, Optional: optional, Computed: computed, MarkdownDescription: doc}
	}
}

func (a Attribute) behaviour() string {
	switch {
	case a.Is(Immutable):
		return " Changing it replaces the object."
	case a.Is(Clearable):
		return " Taking it out of the configuration clears it."
	}
	return ""
}
