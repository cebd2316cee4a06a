image: example.test/shop
storage: 5Gi
