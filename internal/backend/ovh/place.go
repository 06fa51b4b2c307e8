package ovh

import (
	"context"
	"net/url"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

// route escapes each segment, which go-ovh does not. An empty one is kept from addressing the collection.
func route(prefix string, segments ...string) string {
	for _, segment := range segments {
		if strings.Trim(segment, ".") == "" {
			segment = "-"
		}
		prefix += "/" + url.PathEscape(segment)
	}
	return prefix
}

// place builds the routes of a project and a region.
type place struct{ projectID, regionName string }

func (b *Backend) place(ctx context.Context, region string) (place, error) {
	project, err := b.Project(ctx, region)
	return place{project, strings.ToUpper(strings.TrimSpace(region))}, cloud.Unsent(err)
}

func (p place) project(path ...string) string {
	return route(route("/cloud/project", p.projectID), path...)
}
func (p place) region(path ...string) string {
	return route(p.project("region", p.regionName), path...)
}
func (p place) v2(path ...string) string {
	return route(route("/v2/publicCloud/project", p.projectID), path...)
}

func (p place) meta(id string) cloud.Meta {
	return cloud.Meta{ID: id, Region: p.regionName, ProjectID: p.projectID}
}
