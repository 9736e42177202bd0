# Needs Kubernetes 1.30 or later, for the `sleep` action, and a Secret with the token:
#   kubectl create secret generic snake-judge --from-literal=token=YOUR_TOKEN
apiVersion: apps/v1
kind: Deployment
metadata:
  name: snake-judge
  labels: { app: snake-judge }
spec:
  replicas: 2
  selector:
    matchLabels: { app: snake-judge }
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: { app: snake-judge }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pause before SIGTERM, the server's 8 s, and a margin.
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: snake-judge
          # Build the Dockerfile, push it to your registry, and name it here.
          image: snake-judge:0.8.0
          env:
            - { name: SNAKE_JUDGE_WORKERS, value: "2" }
            - { name: SNAKE_JUDGE_LOG_FORMAT, value: json }
            - name: SNAKE_JUDGE_TOKEN
              valueFrom:
                secretKeyRef: { name: snake-judge, key: token }
          ports:
            - { name: http, containerPort: 8080 }
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Lets the Service stop routing here before the listener closes.
            preStop:
              sleep: { seconds: 5 }
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { cpu: "2", memory: 640Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: snake-judge
  labels: { app: snake-judge }
spec:
  selector: { app: snake-judge }
  ports:
    - { name: http, port: 80, targetPort: http }
