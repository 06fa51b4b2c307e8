# Any one of these. An import block takes the same IDs.
tofu import holdfast_port_security_groups.bastion 3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
tofu import holdfast_port_security_groups.bastion GRA11/3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
tofu import holdfast_port_security_groups.bastion GRA11/bastion
