# Teaches Argo CD the health of Shardwarden's kinds. Merge it into argocd-cm:
#   kubectl -n argocd patch configmap argocd-cm --patch-file argocd-health.yaml
# That replaces any `resource.customizations` key that is there already.
data:
  resource.customizations: |
    shardwarden.io/*:
      health.lua: |
        local holds, message = {}, "waiting for the operator"
        for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
          if condition.observedGeneration == obj.metadata.generation then
            holds[condition.type] = condition.status == "True"
            if condition.type == "Ready" then message = condition.message end
          end
        end
        local status = "Progressing"
        if holds.Stalled or (holds.Available == false and obj.status.founded) then
          status = "Degraded"
        elseif obj.spec.paused then
          status = "Suspended"
        elseif holds.Ready then
          status = "Healthy"
        end
        return {status = status, message = message}
