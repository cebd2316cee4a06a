apiVersion: v2
name: shop
description: A small web shop, for trying lintkit
version: 1.4.0
appVersion: "3.1.0"
