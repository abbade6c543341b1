from brixel_client.command import main

main()
