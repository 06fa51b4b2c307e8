package fakecloud

import "net/http"

var glance = dialect{catalogType: "image", roots: []string{"/v2"}, version: "v2.0", word: webError, collections: []*objectType{images}}

var images = &objectType{
	path: "images", plural: "images", owner: "owner", created: http.StatusCreated, deleted: http.StatusNoContent,
	missing: "No image found with ID %s", defaults: attributes{"status": "active", "tags": []string{}},
}
