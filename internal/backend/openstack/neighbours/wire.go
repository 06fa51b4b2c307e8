package neighbours

import (
	"strings"
	"time"

	"terraform-provider-holdfast/internal/cloud"
)

type wireMeta struct {
	ID          string              `json:"id"`
	Name        cloud.Opt[string]   `json:"name"`
	Description cloud.Opt[string]   `json:"description"`
	Tags        cloud.Opt[[]string] `json:"tags"`
}

// meta takes the time in UTC, which only Nova marks as such.
func (w wireMeta) meta(project, created, status, whileBuilding string) cloud.Meta {
	at, _ := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(created, "Z")) // zero if it is not shown
	return cloud.Meta{ID: w.ID, ProjectID: project, Name: w.Name, Description: w.Description, Tags: w.Tags, Created: at, Status: status, Building: status == whileBuilding}
}

type wireServer struct {
	wireMeta
	Project string               `json:"tenant_id"`
	Created string               `json:"created"`
	Status  string               `json:"status"`
	Task    string               `json:"OS-EXT-STS:task_state"`
	Locked  bool                 `json:"locked"`
	Volumes []wireAttachedVolume `json:"os-extended-volumes:volumes_attached"`
}

type wireAttachedVolume struct {
	ID                string `json:"id"`
	DeletedWithServer bool   `json:"delete_on_termination"`
}

func (w wireServer) object() cloud.Server {
	return cloud.Server{
		Meta: w.meta(w.Project, w.Created, w.Status, "BUILD"), Deleting: strings.HasSuffix(w.Task, "deleting"), Locked: w.Locked,
		Volumes: cloud.Each(w.Volumes, func(volume wireAttachedVolume) cloud.AttachedVolume { return cloud.AttachedVolume(volume) }),
	}
}

type wireLoadBalancer struct {
	wireMeta
	Project   string `json:"project_id"`
	Created   string `json:"created_at"`
	Status    string `json:"provisioning_status"`
	Address   string `json:"vip_address"`
	PortID    string `json:"vip_port_id"`
	SubnetID  string `json:"vip_subnet_id"`
	NetworkID string `json:"vip_network_id"`
}

func (w wireLoadBalancer) object() cloud.LoadBalancer {
	return cloud.LoadBalancer{
		Meta: w.meta(w.Project, w.Created, w.Status, "PENDING_CREATE"), Deleting: w.Status == "PENDING_DELETE",
		Address: w.Address, PortID: w.PortID, SubnetID: w.SubnetID, NetworkID: w.NetworkID,
	}
}

type wireVolume struct {
	wireMeta
	Project     string            `json:"os-vol-tenant-attr:tenant_id"`
	Created     string            `json:"created_at"`
	Status      string            `json:"status"`
	Size        int64             `json:"size"`
	Metadata    map[string]string `json:"metadata"`
	Attachments []wireAttachment  `json:"attachments"`
}

type wireAttachment struct {
	ServerID string `json:"server_id"`
}

func (w wireVolume) object() cloud.Volume {
	return cloud.Volume{
		Meta: w.meta(w.Project, w.Created, w.Status, "creating"), Deleting: w.Status == "deleting", SizeGiB: w.Size, Metadata: w.Metadata,
		ServerIDs: cloud.Each(w.Attachments, func(attachment wireAttachment) string { return attachment.ServerID }),
	}
}
