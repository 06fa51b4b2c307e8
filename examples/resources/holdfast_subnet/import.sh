# Any one of these. An import block takes the same IDs.
tofu import holdfast_subnet.app 3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
tofu import holdfast_subnet.app GRA11/3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
tofu import holdfast_subnet.app GRA11/app
tofu import holdfast_subnet.app GRA11/app/10.0.0.0/24
tofu import holdfast_subnet.app 0123456789abcdef0123456789abcdef/pn-48275_12/3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
tofu import holdfast_subnet.app 0123456789abcdef0123456789abcdef/GRA11/7c9e6679-7425-40de-944b-e07fc1f90ae7/3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
