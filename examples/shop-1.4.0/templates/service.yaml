apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-web
spec:
  selector:
    app: shop
  ports:
    - port: 80
      targetPort: http
