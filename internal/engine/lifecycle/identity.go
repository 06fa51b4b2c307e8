package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
)

// IdentitySchema implements [resource.ResourceWithIdentity].
func (*managed[T]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		kind.ID:     identityschema.StringAttribute{RequiredForImport: true, Description: "What follows the region in an import ID."},
		kind.Region: identityschema.StringAttribute{OptionalForImport: true, Description: "The region. Without it, all are searched."},
	}}
}

func setIdentity(ctx context.Context, identity *tfsdk.ResourceIdentity, object cloud.Object) {
	if identity != nil {
		values := field.Values{kind.ID: field.String(object.Key()), kind.Region: field.String(object.Base().Region)}
		identity.Raw = values.Join(identity.Schema.Type().TerraformType(ctx))
	}
}

// importText is the import ID, or the same for an import by identity.
func importText(req resource.ImportStateRequest) string {
	if req.ID != "" || req.Identity == nil {
		return req.ID
	}
	identity := field.Split(req.Identity.Raw)
	if region := identity.Text(kind.Region); region != "" {
		return region + "/" + identity.Text(kind.ID)
	}
	return identity.Text(kind.ID)
}
