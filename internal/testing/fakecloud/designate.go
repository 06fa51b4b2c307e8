package fakecloud

import "net/http"

var designate = dialect{
	catalogType: "dns", roots: []string{"/v2"}, version: "v2",
	// Its denial has a type, and does not name the object.
	word: func(err *refusal) attributes { return attributes{"code": err.status, "type": err.Type} },
	collections: []*objectType{zones, {
		path: "zones/{parent}/recordsets", within: zones, plural: "recordsets", owner: "project_id", created: http.StatusAccepted, deleted: http.StatusAccepted,
		missingType: "recordset_not_found", showsDeleted: true, defaults: attributes{"status": "ACTIVE"},
	}},
}

var zones = &objectType{
	path: "zones", plural: "zones", owner: "project_id", created: http.StatusAccepted, deleted: http.StatusAccepted,
	missingType: "zone_not_found", showsDeleted: true, keepsDeleted: true, defaults: attributes{"status": "ACTIVE"},
}
