package datasource

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

type health = view.Answer[[]cloud.Ref]

var (
	regionNames = field.List(field.Region)
	details     = field.Objects(
		field.Derived("name", field.Text(field.Region), func(h health) string { return h.Region.Name }, 0, "The region."),
		field.Derived("healthy", field.Flag, func(h health) bool { return h.Err == nil }, 0, "Whether it serves this project."),
		field.Derived("cause", field.Text(field.Word), func(h health) string {
			if h.Err == nil {
				return ""
			}
			return cloud.Evidence(h.Err).Cause
		}, 0, "Why not, if it does not."),
	)
)

// Regions is holdfast_regions.
func Regions() func() datasource.DataSource {
	return source{
		name: "holdfast_regions",
		doc: "Reports which regions serve the project right now, for `check` blocks. Name the regions that you rely on: " +
			"one in an outage can drop out of the cloud's list. Do not feed the result to `for_each`.",
		attributes: func() map[string]schema.Attribute {
			return declare([]field.Attribute{regionsArgument}, []field.Attribute{
				{Name: "healthy", Type: regionNames.Type, Doc: "The regions that serve the project."},
				{Name: "unhealthy", Type: regionNames.Type, Doc: "The regions that do not."},
				{Name: "details", Type: details.Type, Doc: "Each region with its health."},
			})
		},
		read: readRegions,
	}.constructor()
}

func readRegions(ctx context.Context, env *kind.Env, config field.Values) (field.Values, error) {
	regions, err := env.Session.RegionsOr(ctx, config.Texts(regionsArgument.Name))
	if err != nil && len(regions) == 0 {
		return nil, err
	}
	answers := env.Session.Probe(ctx, regions)
	var healthy, unhealthy []string
	for _, answer := range answers {
		switch {
		case cloud.Is(answer.Err, cloud.Denied):
			return nil, answer.Err
		case answer.Err == nil:
			healthy = append(healthy, answer.Region.Name)
		default:
			unhealthy = append(unhealthy, answer.Region.Name)
		}
	}
	return field.Values{"healthy": regionNames.Encode(healthy), "unhealthy": regionNames.Encode(unhealthy), "details": details.Encode(answers)}, nil
}
