# Any ID of holdfast_subnet_pool. The filter becomes { id = "<its UUID>" }.
tofu import holdfast_existing_subnet_pool.teams GRA11/3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
