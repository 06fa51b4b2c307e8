package fakecloud

import "net/http"

var magnum = dialect{
	catalogType: "container-infra", catalogPath: "/v1", roots: []string{"/v1"}, version: "v1",
	word: func(err *refusal) attributes {
		return attributes{"errors": []attributes{{"request_id": "", "code": "client", "status": err.status, "title": err.Message, "detail": err.Message}}}
	},
	collections: []*objectType{clusters, nodeGroups, {
		path: "clustertemplates", plural: "clustertemplates", key: "uuid", owner: "project_id", created: http.StatusCreated, deleted: http.StatusNoContent,
		missing: "ClusterTemplate %s could not be found.",
	}},
}

var clusters = &objectType{
	path: "clusters", plural: "clusters", key: "uuid", owner: "project_id", created: http.StatusAccepted, deleted: http.StatusNoContent,
	missing: "Cluster %s could not be found.", defaults: attributes{"status": "CREATE_COMPLETE"},
}

var nodeGroups = &objectType{
	path: "clusters/{parent}/nodegroups", within: clusters, plural: "nodegroups", key: "uuid", owner: "project_id", created: http.StatusAccepted, deleted: http.StatusNoContent,
	missing: "Nodegroup %s could not be found.", defaults: attributes{"id": 1, "status": "CREATE_COMPLETE"},
}
