apiVersion: v1
kind: Service
metadata:
  name: Old
spec:
  selector:
    app: web
  ports:
    - port: 80
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector:
    app: web
  ports:
    - port: 70000
---
apiVersion: example.test/v1
kind: Widget
metadata:
  name: first
size: 1
