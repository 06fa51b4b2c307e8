package fakecloud

import (
	"maps"
	"net/http"
)

var cinder = dialect{
	catalogType: "volumev3", catalogPath: "/v3/{project}", roots: []string{"/v3/{project}"}, version: "v3.0", word: computeFault,
	collections: []*objectType{volumes, volumeTypes},
	more:        func(f serviceFace) { f.handle(http.MethodPost, "volumes/{id}/metadata", http.StatusOK, mergeMetadata) },
}

func mergeMetadata(c serviceCall) (attributes, *refusal) {
	volume, err := c.find(volumes, "", c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	merged := attributes{}
	_ = recast(c.show(volume)["metadata"], &merged)
	maps.Copy(merged, decodeBody[map[string]attributes](c.Request)["metadata"])
	volume.fields["metadata"] = merged
	return attributes{"metadata": merged}, nil
}

var volumeTypes = &objectType{
	path: "types", singular: "volume_type", plural: "volume_types", created: http.StatusOK, deleted: http.StatusAccepted,
	missing: "Volume type %s could not be found.",
}

var volumes = &objectType{
	path: "volumes", singular: "volume", plural: "volumes", owner: "os-vol-tenant-attr:tenant_id", detailed: true,
	created: http.StatusAccepted, deleted: http.StatusAccepted, missing: "Volume %s could not be found.", badMarker: "Marker %s could not be found.",
	defaults: attributes{"status": "available", "name": nil, "description": nil, "volume_type": "classic", "metadata": attributes{}},
	save: func(_ serviceCall, it *item) *refusal {
		it.fields["created_at"] = zonelessNow() + ".000000"
		return nil
	},
	dress: func(c serviceCall, volume *item, shown attributes) {
		attachments := c.attachmentsOf(volume)
		shown["attachments"] = each(attachments, func(it *item) attributes { return attributes{"volume_id": it.id, "server_id": it.parent} })
		if len(attachments) > 0 {
			shown["status"] = "in-use"
		}
	},
	release: func(c serviceCall, volume *item) *refusal {
		if len(c.attachmentsOf(volume)) > 0 {
			return refuse(http.StatusBadRequest, "", "Invalid volume: Volume status must be available or error, and it must not be attached or have snapshots.")
		}
		return nil
	},
}

func (d *database) attachmentsOf(volume *item) []*item {
	return d.living(attachmentsPath, func(it *item) bool { return it.id == volume.id })
}
