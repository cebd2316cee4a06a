apiVersion: v2
name: blog
description: A chart that installs with its defaults, and hides a bug behind other values.
version: 1.0.0
appVersion: 2.3.0
